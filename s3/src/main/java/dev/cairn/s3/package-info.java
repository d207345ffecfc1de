/** Checkpoints in S3. With this module on the class path, a location may be {@code s3://bucket/run}. */
@NullMarked
package dev.cairn.s3;

import org.jspecify.annotations.NullMarked;
