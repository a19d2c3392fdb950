package dev.anabranch.type;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values of a query's parameters. They travel with its schemas, as the names that are in scope beside columns. */
public interface ParameterValues {
    /** No values yet, as while a plan is built. */
    ParameterValues UNKNOWN = (name, type) -> Optional.empty();

    /** A parameter's value, or nothing if no query has started. */
    Optional<Given> find(String name, Type type);

    /** A Java value, or NULL. */
    record Given(@Nullable Object value) {}
}
