/** Times Cairn on the workloads of the peers, through the public API alone. */
@NullMarked
package dev.cairn.benchmarks;

import org.jspecify.annotations.NullMarked;
