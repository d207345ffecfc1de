package dev.cairn.storage.internal.hdf5;

/** What makes an object a dataset. */
interface Dataset {
    /** Stores what the header will point to, and then starts the header with the messages of the dataset. */
    ObjectHeader startHeader(Output file, GlobalHeap heap);
}
