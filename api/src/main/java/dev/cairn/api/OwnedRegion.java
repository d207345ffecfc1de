package dev.cairn.api;

/**
 * The cells of an array that one piece owned when it was committed.
 *
 * @param region without the halo or the component axis; of an {@link IndexMap}, only the owned rows count
 */
public record OwnedRegion(String array, int rank, Region region) {}
