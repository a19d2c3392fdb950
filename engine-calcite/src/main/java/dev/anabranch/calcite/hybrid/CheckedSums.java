package dev.anabranch.calcite.hybrid;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.adapter.enumerable.EnumerableAggregateBase;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.schema.impl.AggregateFunctionImpl;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlUserDefinedAggFunction;
import org.apache.calcite.util.Optionality;

/** Has the BIGINT sums of Calcite's own groupings fail on overflow as the engine's do, where they would wrap. */
public final class CheckedSums {
    private static final AggregateFunctionImpl TOTAL =
            Objects.requireNonNull(AggregateFunctionImpl.create(Total.class));

    private CheckedSums() {}

    /** A user-defined aggregate, as Calcite finds one by reflection. */
    public static final class Total {
        private Total() {}

        public static long init() {
            return 0;
        }

        public static long add(long total, long value) {
            return Math.addExact(total, value);
        }

        public static long result(long total) {
            return total;
        }
    }

    /** For a tree that Calcite has finished planning, so that its rules and adapters see the sums that they know. */
    public static RelNode apply(RelNode tree) {
        RelNode node = Trees.withInputs(tree, CheckedSums::apply);
        if (node instanceof EnumerableAggregateBase grouping) {
            List<AggregateCall> calls =
                    grouping.getAggCallList().stream().map(CheckedSums::checked).toList();
            return grouping.copy(
                    node.getTraitSet(), grouping.getInput(), grouping.getGroupSet(), grouping.getGroupSets(), calls);
        }
        return node;
    }

    private static SqlAggFunction sumOf(RelDataType type) {
        return new SqlUserDefinedAggFunction(
                new SqlIdentifier("CHECKED_SUM", SqlParserPos.ZERO),
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(type),
                InferTypes.RETURN_TYPE,
                null,
                TOTAL,
                false,
                false,
                Optionality.FORBIDDEN);
    }

    private static AggregateCall checked(AggregateCall call) {
        SqlKind kind = call.getAggregation().getKind();
        if ((kind != SqlKind.SUM && kind != SqlKind.SUM0) || call.getType().getSqlTypeName() != SqlTypeName.BIGINT) {
            return call;
        }
        return AggregateCall.create(
                call.getParserPosition(),
                sumOf(call.getType()),
                call.isDistinct(),
                call.isApproximate(),
                call.ignoreNulls(),
                call.rexList,
                call.getArgList(),
                call.filterArg,
                call.distinctKeys,
                call.collation,
                call.getType(),
                call.getName());
    }
}
