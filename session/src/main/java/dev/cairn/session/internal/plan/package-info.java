/** The planner: descriptions in, plan out. It knows neither files nor messages. Not for applications. */
@NullMarked
package dev.cairn.session.internal.plan;

import org.jspecify.annotations.NullMarked;
