package dev.anabranch.calcite.hybrid;

import java.util.Map;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.schema.SchemaPlus;
import org.jspecify.annotations.Nullable;

/** Generated code finds the objects that it was compiled with among the variables of its execution. */
public record WithStash(DataContext execution, Map<String, Object> stash) implements DataContext {
    @Override
    public @Nullable SchemaPlus getRootSchema() {
        return execution.getRootSchema();
    }

    @Override
    public JavaTypeFactory getTypeFactory() {
        return execution.getTypeFactory();
    }

    @Override
    public QueryProvider getQueryProvider() {
        return execution.getQueryProvider();
    }

    @Override
    public @Nullable Object get(String name) {
        return stash.containsKey(name) ? stash.get(name) : execution.get(name);
    }
}
