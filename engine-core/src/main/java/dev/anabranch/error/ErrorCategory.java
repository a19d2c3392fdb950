package dev.anabranch.error;

/** Why a query was refused or failed. */
public enum ErrorCategory {
    /** A name, type or exchange in the plan is wrong. */
    INVALID_PLAN,
    /** A Java value does not belong to the type that it was given for. */
    INVALID_VALUE,
    /** A result does not fit its type. */
    OVERFLOW,
    /** A row divided by zero. */
    DIVISION_BY_ZERO,
    /** A scalar sub-query gave more than one row. */
    TOO_MANY_ROWS,
    /** A source or operator broke its contract. */
    BROKEN_CONTRACT,
    /** A stated limit of size or depth was passed. */
    LIMIT_EXCEEDED,
    /** State that cannot spill does not fit the memory budget. */
    OUT_OF_MEMORY,
    /** A spill file could not be written or read back, or the disk quota was reached. */
    SPILL_FAILED,
    /** The engine has as many running and queued queries as it admits; the query may be tried again later. */
    OVERLOADED,
    /** The query or its engine was closed, or the reading thread was interrupted. */
    CANCELLED,
    /** The query ran past its deadline. */
    DEADLINE_EXCEEDED
}
