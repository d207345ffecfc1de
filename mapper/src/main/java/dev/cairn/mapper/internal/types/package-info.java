/** What Cairn knows of Java's types: reflection, collections, text, converters and random generators. */
@NullMarked
package dev.cairn.mapper.internal.types;

import org.jspecify.annotations.NullMarked;
