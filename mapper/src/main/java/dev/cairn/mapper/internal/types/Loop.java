package dev.cairn.mapper.internal.types;

/** Does one thing for each index of two arrays. */
public interface Loop {
    void run(Object from, Object to, int count);
}
