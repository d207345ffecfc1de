/** Where each rank's time and bytes went. Not for applications. */
@NullMarked
package dev.cairn.session.internal.report;

import org.jspecify.annotations.NullMarked;
