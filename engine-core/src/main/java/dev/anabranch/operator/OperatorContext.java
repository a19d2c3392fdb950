package dev.anabranch.operator;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.spill.SpillAccount;
import dev.anabranch.type.Schema;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/** What the engine gives an operator for one query. Thread-safe. */
public interface OperatorContext {
    /** The columns of an input, after pruning. */
    Schema inputSchema(int input);

    Schema outputSchema();

    /** Where to reserve whatever grows with the data. What is left in it is released when the factory closes. */
    MemoryAccount memory();

    /** Where to spill. Pages left in it are freed when the factory closes. */
    SpillAccount spill();

    /** A counter that the profile shows under this name. */
    LongAdder counter(String name);

    /**
     * A value that the profile shows under this name. Any thread reads it, for the last time just before the factory
     * closes. One that throws is left out.
     */
    void gauge(String name, LongSupplier value);

    /** A random number for seeding hashes, which differs between nodes and queries. */
    long seed();

    /** The most rows that a batch should have. */
    int batchRows();

    /** How many rows expressions of one shape must see before they get a fused loop. */
    long fuseAfterRows();
}
