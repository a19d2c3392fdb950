package dev.anabranch.calcite.planning;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** A join as the engine runs it: its keys are columns, and the right input is the one that is held in memory. */
public final class PlannedJoin extends BiRel {
    /** What a join gives. Each is a verb of {@code Plan}. */
    public enum Kind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        RIGHT_SEMI,
        RIGHT_ANTI,
        /** The left rows that cannot match, whatever NULL keys stand for. */
        NOT_IN,
        /** Each left row and the value of {@code IN}. */
        MARK,
        /** Each left row and the value of {@code EXISTS}. */
        EXISTS,
        /** A left join that fails if a left row has two matches. */
        SCALAR;

        /** The kind that gives the same rows when the inputs change places, for those that a query starts with. */
        Optional<Kind> mirrored() {
            return Optional.ofNullable(
                    switch (this) {
                        case INNER, FULL -> this;
                        case LEFT -> RIGHT;
                        case SEMI -> RIGHT_SEMI;
                        case ANTI -> RIGHT_ANTI;
                        default -> null;
                    });
        }

        boolean padsLeft() {
            return this == RIGHT || this == FULL;
        }

        boolean padsRight() {
            return this == LEFT || this == FULL || this == SCALAR;
        }

        boolean givesLeft() {
            return this != RIGHT_SEMI && this != RIGHT_ANTI;
        }

        boolean givesRight() {
            return this == INNER || padsLeft() || padsRight() || !givesLeft();
        }
    }

    /** A field of each input, counted from that input's first. */
    public record Key(int left, int right, boolean isNullSafe) {
        @Override
        public String toString() {
            return left + (isNullSafe ? "<=>" : "=") + right;
        }
    }

    private final Kind kind;
    private final List<Key> keys;
    private final RexNode residual;

    PlannedJoin(RelNode left, RelNode right, Kind kind, List<Key> keys, RexNode residual, RelDataType rowType) {
        super(left.getCluster(), left.getCluster().traitSet(), left, right);
        this.kind = kind;
        this.keys = List.copyOf(keys);
        this.residual = residual;
        this.rowType = rowType;
    }

    public Kind kind() {
        return kind;
    }

    public List<Key> keys() {
        return keys;
    }

    /** What else a pair must meet, over the left's fields and then the right's. TRUE if there is nothing. */
    public RexNode residual() {
        return residual;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new PlannedJoin(inputs.get(0), inputs.get(1), kind, keys, residual, getRowType());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("kind", kind)
                .item("keys", keys)
                .itemIf("residual", residual, !residual.isAlwaysTrue());
    }
}
