/** Diffusion on an unstructured mesh of triangles. */
@NullMarked
package dev.cairn.examples.mesh;

import org.jspecify.annotations.NullMarked;
