package dev.anabranch.error;

/** The sizes past which the engine refuses a plan or a value. */
public enum Limits {
    COLUMNS(3_000, "columns in one row"),
    /** A stored row lies on one page. */
    ROW_WORDS(8_192, "words in one stored row, such as a group's keys and the states of its aggregates"),
    PLAN_DEPTH(500, "levels in a plan"),
    PLAN_NODES(10_000, "nodes in a plan"),
    /** Binding and printing recurse once a level, which must fit a 512 KB stack. */
    EXPRESSION_DEPTH(1_000, "levels in an expression"),
    /** Evaluating recurses through these, with several frames each. */
    GUARD_DEPTH(200, "CASE, COALESCE, AND and OR expressions within one another"),
    EXPRESSION_NODES(1_000_000, "nodes in an expression"),
    BATCH_ROWS(1 << 20, "rows in a batch"),
    LANES(512, "lanes"),
    VALUE_BYTES(128 << 20, "bytes in one value"),
    VECTOR_BYTES(1 << 30, "bytes in one column of a batch");

    private final int most;
    private final String unit;

    Limits(int most, String unit) {
        this.most = most;
        this.unit = unit;
    }

    public int most() {
        return most;
    }

    /** Refuses a size above this limit. */
    public void check(long size) {
        if (size > most) {
            throw new QueryException(ErrorCategory.LIMIT_EXCEEDED, "more than the limit of " + most + " " + unit);
        }
    }
}
