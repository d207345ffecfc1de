/** Cairn for Spring Boot: auto-configuration, transactions, runs, events, and watching for checkpoints. */
@NullMarked
package dev.cairn.spring;

import org.jspecify.annotations.NullMarked;
