/** Checkpoints as objects in a bucket, on any client that can make a few requests. */
@NullMarked
package dev.cairn.storage.internal.bucket;

import org.jspecify.annotations.NullMarked;
