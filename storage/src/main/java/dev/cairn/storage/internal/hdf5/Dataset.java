package dev.cairn.storage.internal.hdf5;

/** What makes an object a dataset. */
interface Dataset {
    /** Stores what the header will point to, before the header starts. */
    default void spill(GlobalHeap heap) {}

    void addTo(ObjectHeader header);
}
