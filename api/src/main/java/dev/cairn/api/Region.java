package dev.cairn.api;

/** Where a piece lies in the whole of an array. Regions are immutable: each copies what it is given. */
public sealed interface Region permits Block, IndexMap, Rows {}
