package dev.cairn.storage.internal.series;

/** One checkpoint of a series. */
public record Frame(String file, long sequence, double time) {}
