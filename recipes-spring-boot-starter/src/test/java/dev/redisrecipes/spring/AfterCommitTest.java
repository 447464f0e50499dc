package dev.redisrecipes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.queues.JobInfo;
import dev.redisrecipes.queues.JobQueue;
import dev.redisrecipes.queues.JobState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

class AfterCommitTest extends Applications {
  private final TransactionTemplate transaction = new TransactionTemplate(new MemoryTransactions());
  private final JobQueue<String> queue = JobQueue.of(client(), "mail", String.class);

  @Test
  void aJobFollowsACommitAndNeverARollback() {
    transaction.executeWithoutResult(
        status -> {
          AfterCommit.add(queue, "committed");
          assertThat(waiting()).isEmpty();
        });
    transaction.executeWithoutResult(
        status -> {
          AfterCommit.add(queue, "rolled back");
          status.setRollbackOnly();
        });
    AfterCommit.add(queue, "outside");

    assertThat(waiting()).containsExactly("committed", "outside");
  }

  @Test
  void aRollbackToASavepointDropsOnlyTheJobsAfterIt() {
    transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    transaction.executeWithoutResult(
        outer -> {
          AfterCommit.add(queue, "before");
          transaction.executeWithoutResult(
              inner -> {
                AfterCommit.add(queue, "undone");
                inner.setRollbackOnly();
              });
          transaction.executeWithoutResult(inner -> AfterCommit.add(queue, "kept"));
        });

    assertThat(waiting()).containsExactly("before", "kept");
  }

  @Test
  void aJobFromAnotherAfterCommitCallbackIsNotLost() {
    transaction.executeWithoutResult(
        status -> Transactions.afterCommit(() -> AfterCommit.add(queue, "late")));

    assertThat(waiting()).containsExactly("late");
  }

  @Test
  void aBadJobFailsBeforeTheCommit() {
    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      AfterCommit.add(queue, "good");
                      AfterCommit.add(queue, "x".repeat(17 << 20));
                    }))
        .hasMessageContaining("16 MiB");

    assertThat(waiting()).isEmpty();
  }

  @Test
  void aFailedAddReachesTheCallerAndTheOtherJobsAreStillAdded() {
    Recipes closed = client();
    JobQueue<String> unreachable = JobQueue.of(closed, "mail", String.class);
    closed.close();

    assertThatThrownBy(
            () ->
                transaction.executeWithoutResult(
                    status -> {
                      AfterCommit.add(unreachable, "lost");
                      AfterCommit.add(queue, "added");
                    }))
        .hasMessageContaining("closed");

    assertThat(waiting()).containsExactly("added");
  }

  private List<String> waiting() {
    return queue.jobs(JobState.WAITING, 10).items().stream().map(JobInfo::payload).toList();
  }
}
