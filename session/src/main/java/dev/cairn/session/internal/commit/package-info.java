/** The two passes of a commit: plan from descriptions, then write once. Not for applications. */
@NullMarked
package dev.cairn.session.internal.commit;

import org.jspecify.annotations.NullMarked;
