/** A job's starter: finding its address, reading the job's files, and starting sshd there. */
@NullMarked
package org.condorcod.internal.starter;

import org.jspecify.annotations.NullMarked;
