/** What a checkpoint says of itself and of its arrays, in whichever store it lies. */
@NullMarked
package dev.cairn.storage.internal.catalog;

import org.jspecify.annotations.NullMarked;
