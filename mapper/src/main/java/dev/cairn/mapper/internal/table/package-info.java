/** Packs the rows of a table into columns, and builds rows from columns. */
@NullMarked
package dev.cairn.mapper.internal.table;

import org.jspecify.annotations.NullMarked;
