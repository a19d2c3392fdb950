package dev.anabranch.join;

import java.util.Optional;

/** What a join gives, once it is known which pairs of rows match. */
public enum JoinKind {
    INNER(""),
    LEFT("left "),
    RIGHT("right "),
    FULL("full "),
    SEMI("semi "),
    ANTI("anti "),
    RIGHT_SEMI("right semi "),
    RIGHT_ANTI("right anti "),
    /** The left rows that cannot match, whatever their NULLs and the right's stand for. */
    NOT_IN("null-aware anti "),
    /** Each left row, and whether it matches: NULL where it only might. */
    MARK("mark "),
    /** Each left row, and whether it matches. */
    EXISTS("exists "),
    /** A left join to at most one row. */
    SCALAR("scalar ");

    private final String prefix;

    JoinKind(String prefix) {
        this.prefix = prefix;
    }

    String describe(String method) {
        return prefix + method;
    }

    public boolean givesPairs() {
        return this == INNER || padsLeft() || padsRight();
    }

    public boolean givesLeftColumns() {
        return this != RIGHT_SEMI && this != RIGHT_ANTI;
    }

    public boolean givesRightColumns() {
        return givesPairs() || !givesLeftColumns();
    }

    /** Whether the left's columns are NULL beside a right row that has no match. */
    public boolean padsLeft() {
        return this == RIGHT || this == FULL;
    }

    public boolean padsRight() {
        return this == LEFT || this == FULL || this == SCALAR;
    }

    public boolean isNullAware() {
        return this == NOT_IN || this == MARK;
    }

    /** Whether some output depends on which left rows have matched. */
    boolean tracksLeft() {
        return this == SEMI || givesUnmatchedLeft();
    }

    boolean givesUnmatchedLeft() {
        return padsRight() || isNullAware() || this == ANTI || this == EXISTS;
    }

    /** Whether some output depends on which right rows have matched. */
    public boolean tracksRight() {
        return padsLeft() || !givesLeftColumns();
    }

    /** The kind that gives the same rows when the inputs change places, if there is one. */
    public Optional<JoinKind> mirrored() {
        return Optional.ofNullable(
                switch (this) {
                    case INNER, FULL -> this;
                    case LEFT -> RIGHT;
                    case RIGHT -> LEFT;
                    case SEMI -> RIGHT_SEMI;
                    case RIGHT_SEMI -> SEMI;
                    case ANTI -> RIGHT_ANTI;
                    case RIGHT_ANTI -> ANTI;
                    case NOT_IN, MARK, EXISTS, SCALAR -> null;
                });
    }
}
