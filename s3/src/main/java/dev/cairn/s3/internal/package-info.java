/** Cairn's requests, made with the AWS SDK. */
@NullMarked
package dev.cairn.s3.internal;

import org.jspecify.annotations.NullMarked;
