package org.condorcod.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CodExceptionTest {
  @Test
  void theDetailStaysAsLongAsTheReasonDoes() {
    var plain = new CodException(Reason.INVALID_ID, "a");
    CodException failure = plain.withDetail(Detail.NO_ID);
    assertThat(plain.detail()).isEmpty();
    assertThat(failure.withNote("b").withStartd("c").detail()).contains(Detail.NO_ID);
    assertThat(new CodException(Reason.INVALID_ID, "b", failure).detail()).contains(Detail.NO_ID);
    assertThat(new CodException(Reason.FILE_ERROR, "b", failure).detail()).isEmpty();
  }
}
