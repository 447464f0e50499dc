package dev.redisrecipes.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redisrecipes.Recipes;
import dev.redisrecipes.testing.Background;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import org.junit.jupiter.api.Test;

class DistributedReadWriteLockTest extends LineContract {
  @Override
  Gate gate(Recipes client, Duration lease) {
    DistributedLock writing =
        DistributedReadWriteLock.builder(client, "catalog").lease(lease).build().writeLock();
    return new Gate(writing::acquire, writing::tryAcquire, writing::tryAcquire);
  }

  @Test
  void readersShareAndNeitherSideStarves() throws Exception {
    DistributedReadWriteLock catalog = DistributedReadWriteLock.of(recipes, "catalog");
    List<Lease> readers = List.of(catalog.readLock().acquire(), catalog.readLock().acquire());
    Background<Lease> writer = queue(catalog.writeLock()::acquire);
    List<Background<Lease>> laterReaders =
        List.of(queue(catalog.readLock()::acquire), queue(catalog.readLock()::acquire));
    Background<Lease> laterWriter = queue(catalog.writeLock()::acquire);
    assertThat(catalog.readLock().holders()).hasSize(2);
    assertThat(catalog.writeLock().waiters()).map(Participant::permits).containsExactly(1, 1);

    readers.get(1).close();
    assertThat(catalog.writeLock().holders()).isEmpty();
    readers.get(0).close();
    Lease writing = writer.join();
    assertThat(catalog.readLock().holders()).isEmpty();
    writing.close();

    assertThat(laterReaders.get(0).join().isHeld() && laterReaders.get(1).join().isHeld()).isTrue();
    assertThat(laterWriter.isDone()).isFalse();
  }

  @Test
  void aWriterMayAlsoReadButAReaderMayNotWrite() throws Exception {
    DistributedReadWriteLock catalog = DistributedReadWriteLock.of(recipes, "catalog");
    ReadWriteLock view = catalog.asReadWriteLock();
    catalog
        .writeLock()
        .run(
            lease -> {
              assertThatThrownBy(view.readLock()::unlock)
                  .isInstanceOf(IllegalMonitorStateException.class);
              assertThat(view.readLock().tryLock()).isTrue();
            });
    assertThat(catalog.writeLock().tryAcquire()).isEmpty();
    view.readLock().unlock();
    catalog
        .readLock()
        .run(
            lease ->
                assertThatThrownBy(view.writeLock()::lock)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("wait for itself"));
    awaitNoKeys();
  }
}
