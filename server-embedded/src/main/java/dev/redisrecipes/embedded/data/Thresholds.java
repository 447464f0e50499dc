package dev.redisrecipes.embedded.data;

/** The settings up to which Redis keeps a value in a small encoding. */
public record Thresholds(
    long hashEntries,
    long hashValue,
    long intsetEntries,
    long setEntries,
    long setValue,
    long zsetEntries,
    long zsetValue,
    long listSize) {}
