package dev.anabranch.calcite.planning;

import dev.anabranch.source.ScanRequest;
import dev.anabranch.source.Split;
import dev.anabranch.source.TableSource;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;

/** Tables that have statistics but no rows, and the plans of queries on them. */
final class Catalog {
    private final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);

    /** A column is its name, or {@code name=N} with N different values. All are nullable integers. */
    Catalog table(String name, long rows, String... columns) {
        Map<String, OptionalLong> counts = new LinkedHashMap<>();
        for (String column : columns) {
            String[] parts = column.split("=", 0);
            counts.put(parts[0], parts.length == 1 ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts[1])));
        }
        schema.add(name, new Declared(new Statistics(rows, counts)));
        return this;
    }

    RelNode convert(String sql) {
        RelDataTypeFactory types = new JavaTypeFactoryImpl();
        CalciteCatalogReader reader = new CalciteCatalogReader(
                schema,
                List.of(),
                types,
                CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false"));
        SqlValidator validator = SqlValidatorUtil.newValidator(
                SqlStdOperatorTable.instance(),
                reader,
                types,
                SqlValidator.Config.DEFAULT.withIdentifierExpansion(true));
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(types));
        try {
            return new SqlToRelConverter(
                            null,
                            validator,
                            reader,
                            cluster,
                            StandardConvertletTable.INSTANCE,
                            SqlToRelConverter.config()
                                    .addRelBuilderConfigTransform(config -> config.withSimplify(false)
                                            .withBloat(-1)
                                            .withPushJoinCondition(false)))
                    .convertQuery(SqlParser.create(sql).parseQuery(), true, true)
                    .project();
        } catch (SqlParseException e) {
            throw new IllegalArgumentException(sql, e);
        }
    }

    RelNode plan(String sql) {
        return Optimizer.optimize(convert(sql), (condition, source) -> Optional.empty());
    }

    /** The plan on one line, without projections. A filter is a star, and a second use of a sub-plan an ampersand. */
    String sketch(String sql) {
        return sketch(plan(sql), Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static String sketch(RelNode node, Set<RelNode> seen) {
        if (node instanceof TableScan scan) {
            return scan.getTable().getQualifiedName().get(0);
        } else if (!seen.add(node)) {
            return "&";
        }
        List<String> inputs =
                node.getInputs().stream().map(input -> sketch(input, seen)).toList();
        return switch (node) {
            case PlannedJoin join -> {
                String kind = join.keys().isEmpty()
                        ? "loop " + join.kind()
                        : join.kind().toString();
                yield "(" + inputs.get(0) + " " + kind + " " + inputs.get(1) + ")";
            }
            case LogicalFilter _ -> inputs.get(0) + "*";
            case LogicalProject project -> project.containsOver() ? "window[" + inputs.get(0) + "]" : inputs.get(0);
            default -> node.getRelTypeName().replace("Logical", "").toLowerCase(Locale.ROOT) + inputs;
        };
    }

    private record Statistics(long rows, Map<String, OptionalLong> counts) implements TableSource {
        @Override
        public Schema schema() {
            return Schema.of(counts.keySet().stream()
                    .map(name -> Column.nullable(name, Type.INT))
                    .toList());
        }

        @Override
        public List<Split> splits(ScanRequest request) {
            throw new AssertionError("planning reads no rows");
        }

        @Override
        public OptionalLong rowCount() {
            return rows < 0 ? OptionalLong.empty() : OptionalLong.of(rows);
        }

        @Override
        public OptionalLong distinctCount(String column) {
            return counts.get(column);
        }

        @Override
        public boolean isUnique(String column) {
            return counts.get(column).equals(OptionalLong.of(rows));
        }
    }

    private static final class Declared extends AbstractTable {
        private final TableSource source;

        Declared(TableSource source) {
            this.source = source;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            RelDataTypeFactory.Builder row = types.builder();
            source.schema()
                    .names()
                    .forEach(name -> row.add(name, SqlTypeName.INTEGER).nullable(true));
            return row.build();
        }

        @Override
        public <C> C unwrap(Class<C> type) {
            return type.isInstance(source) ? type.cast(source) : super.unwrap(type);
        }
    }
}
