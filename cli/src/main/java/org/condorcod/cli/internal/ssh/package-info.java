/** The subcommand {@code ssh}, which puts the user's OpenSSH on top of the starter's sshd. */
@NullMarked
package org.condorcod.cli.internal.ssh;

import org.jspecify.annotations.NullMarked;
