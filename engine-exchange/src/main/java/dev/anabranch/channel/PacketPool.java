package dev.anabranch.channel;

import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.type.Schema;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import org.jctools.queues.varhandle.MpmcVarHandleArrayQueue;

/** Recycles an exchange's packets and keeps their memory reserved. Thread-safe. */
final class PacketPool {
    private static final int MAX_POOLED = 1024;

    private final Schema schema;
    private final MemoryAccount memory;
    private final AtomicLong allowance;
    private final Queue<Packet> free;

    PacketPool(Schema schema, MemoryAccount memory, AtomicLong allowance, long packetsInFlight) {
        this.schema = schema;
        this.memory = memory;
        this.allowance = allowance;
        free = new MpmcVarHandleArrayQueue<>((int) Math.min(MAX_POOLED, packetsInFlight));
    }

    Packet take() {
        Packet packet = free.poll();
        return packet == null ? new Packet(schema) : packet;
    }

    /** Reserves whatever the packet's arrays have grown by. */
    void charge(Packet packet) {
        long growth = packet.rows.retainedBytes() - packet.reservedBytes;
        if (growth > 0) {
            memory.reserve(growth);
            packet.reservedBytes += growth;
        }
    }

    /** Whether an overflowing packet may stay in memory. It never waits for any. */
    boolean tryAllow(Packet packet) {
        long bytes = Math.max(1, packet.reservedBytes);
        if (memory.isShort() || allowance.getAndUpdate(left -> left < bytes ? left : left - bytes) < bytes) {
            return false;
        }
        packet.allowanceBytes = bytes;
        return true;
    }

    void recycle(Packet packet) {
        if (packet.allowanceBytes > 0) {
            allowance.addAndGet(packet.allowanceBytes);
            packet.allowanceBytes = 0;
        }
        packet.rows.clear();
        if (memory.isShort() || !free.offer(packet)) {
            memory.release(packet.reservedBytes);
        }
    }
}
