package dev.cairn.api.internal;

/** One whole array of a checkpoint. The shape includes the component axis. */
public record ArrayDescription(String path, ArrayTraits traits, long[] shape) {}
