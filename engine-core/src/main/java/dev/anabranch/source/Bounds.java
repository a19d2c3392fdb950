package dev.anabranch.source;

/** Two values between which, inclusively, others lie. They are of the Java class that {@code docs/types.md} lists. */
public record Bounds(Object least, Object greatest) {}
