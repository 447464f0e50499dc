package dev.redisrecipes.search;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.redisrecipes.OutcomeUnknownException;
import dev.redisrecipes.RefusedException;
import dev.redisrecipes.UnavailableException;
import dev.redisrecipes.spi.Backend;
import dev.redisrecipes.spi.Call;
import dev.redisrecipes.spi.Effect;
import dev.redisrecipes.spi.Key;
import dev.redisrecipes.spi.Reply;
import dev.redisrecipes.spi.Script;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which generation of an index is live, which is being built, and which are yet to be deleted. */
final class Catalog {
  private static final Script SWAP = Script.load(Catalog.class, "swap", Effect.ONCE);

  enum Role {
    LIVE,
    NEXT,
    RETIRED
  }

  /** A generation's name, and the settings that shape its data. */
  record Build(String name, int partitions, String language) {
    String settings() {
      return "{language=" + language + ", partitions=" + partitions + "}";
    }
  }

  /** The catalog's value: a line for each generation. */
  private record Listing(String text, Map<Build, Role> roles) {
    static Listing parse(String text) {
      Map<Build, Role> roles = new LinkedHashMap<>();
      for (String line : text.lines().toList()) {
        List<String> words = Splitter.on(' ').splitToList(line);
        roles.put(
            new Build(words.get(1), Integer.parseInt(words.get(2)), words.get(3)),
            Role.valueOf(words.get(0)));
      }
      return new Listing(text, roles);
    }

    Optional<Build> find(Role role) {
      return roles.keySet().stream().filter(build -> roles.get(build) == role).findFirst();
    }
  }

  private final Backend backend;
  private final String name;
  private final int partitions;
  private final Language language;
  private final Key key;
  private volatile @Nullable Generation live;
  private volatile @Nullable Generation next;

  Catalog(Backend backend, String name, int partitions, Language language) {
    this.backend = backend;
    this.name = name;
    this.partitions = partitions;
    this.language = language;
    this.key = backend.key("search", name, "0");
  }

  /** The generation that was live when last seen. Using it shows whether it still is. */
  Optional<Generation> live(boolean forWriting, boolean creates) {
    Generation known = live;
    if (known != null) {
      return Optional.of(known);
    }
    Listing listing = read(forWriting);
    if (creates && listing.find(Role.LIVE).isEmpty()) {
      Build build = newBuild();
      listing =
          change(
              roles -> {
                if (!roles.containsValue(Role.LIVE)) {
                  roles.put(build, Role.LIVE);
                }
              });
    } else if (forWriting && listing.find(Role.RETIRED).isPresent()) {
      listing = change(roles -> {});
    }
    Optional<Generation> found = listing.find(Role.LIVE).map(this::open);
    live = found.orElse(null);
    return found;
  }

  /** Notes that a generation has turned out to be gone. */
  void forget(Generation gone) {
    Generation known = live;
    if (known != null && known.build.equals(gone.build)) {
      live = null;
    }
    if (read(false).roles().getOrDefault(gone.build, Role.RETIRED) != Role.RETIRED) {
      throw gone.partitions.get(0).damaged();
    }
  }

  Optional<Generation> next() {
    Optional<Generation> found = read(true).find(Role.NEXT).map(this::generationOf);
    next = found.orElse(null);
    return found;
  }

  /** Begins a generation, in place of any that was being built. */
  Generation begin() {
    Build build = newBuild();
    change(
        roles -> {
          retire(roles, Role.NEXT);
          roles.put(build, Role.NEXT);
        });
    return open(build);
  }

  void promote(Generation generation) {
    change(
        roles -> {
          if (roles.get(generation.build) != Role.LIVE) {
            if (roles.get(generation.build) != Role.NEXT) {
              throw superseded();
            }
            retire(roles, Role.LIVE);
            roles.put(generation.build, Role.LIVE);
          }
        });
    live = generation;
    next = null;
  }

  void abandon(Generation generation) {
    change(roles -> roles.replace(generation.build, Role.NEXT, Role.RETIRED));
  }

  void drop() {
    change(roles -> roles.replaceAll((build, role) -> Role.RETIRED));
    live = null;
    next = null;
  }

  IllegalStateException superseded() {
    return new IllegalStateException(
        "This rebuild of the index "
            + name
            + " has been closed, dropped or replaced by a later one");
  }

  private static void retire(Map<Build, Role> roles, Role which) {
    roles.replaceAll((build, role) -> role == which ? Role.RETIRED : role);
  }

  /** Applies an edit atomically, and then deletes what is retired, whoever retired it. */
  @CanIgnoreReturnValue
  private Listing change(Consumer<Map<Build, Role>> edit) {
    Listing listing = swap(edit);
    List<Build> retired =
        listing.roles().keySet().stream()
            .filter(build -> listing.roles().get(build) == Role.RETIRED)
            .toList();
    if (retired.isEmpty()) {
      return listing;
    }
    try {
      // Redis frees an unlinked hash piece by piece, on another thread.
      backend.runAll(
          retired.stream()
              .flatMap(build -> keysOf(build).stream())
              .map(each -> Call.command(Effect.REPEATABLE, "UNLINK").key(each))
              .toList());
      return swap(roles -> retired.forEach(roles::remove));
    } catch (UnavailableException e) {
      throw new OutcomeUnknownException(
          "The index "
              + name
              + " has changed, but its old data is not yet deleted. "
              + e.getMessage(),
          e);
    }
  }

  private Listing swap(Consumer<Map<Build, Role>> edit) {
    while (true) {
      Listing before = read(true);
      Map<Build, Role> roles = new LinkedHashMap<>(before.roles());
      edit.accept(roles);
      if (roles.equals(before.roles())) {
        return before;
      }
      List<Key> keys = new ArrayList<>(List.of(key));
      StringBuilder actions = new StringBuilder();
      StringBuilder text = new StringBuilder();
      roles.forEach(
          (build, role) -> {
            text.append(
                    String.join(
                        " ",
                        role.name(),
                        build.name(),
                        Integer.toString(build.partitions()),
                        build.language()))
                .append('\n');
            Role was = before.roles().get(build);
            if (was == null || (role == Role.RETIRED && was != role)) {
              keys.add(keysOf(build).get(0));
              actions.append(was == null ? '+' : '-');
            }
          });
      Call call =
          SWAP.call(keys)
              .arg(before.text())
              .arg(text.toString())
              .arg(actions.toString())
              .arg(SegmentFile.newName());
      if (backend.run(call).asLong() == 1) {
        return new Listing(text.toString(), roles);
      }
    }
  }

  private Listing read(boolean fresh) {
    Reply reply =
        backend.run(Call.command(fresh ? Effect.FRESH_READ : Effect.READ, "GET").key(key));
    return Listing.parse(reply.isNil() ? "" : reply.asText());
  }

  private Build newBuild() {
    return new Build(SegmentFile.newName(), partitions, language.name());
  }

  private Generation open(Build build) {
    Build wanted = new Build(build.name(), partitions, language.name());
    if (!wanted.equals(build)) {
      throw new RefusedException(
          key
              + " was created with "
              + build.settings()
              + ", but is now opened with "
              + wanted.settings()
              + ". Use the stored settings, or rebuild the index with the new ones.");
    }
    return generationOf(build);
  }

  private Generation generationOf(Build build) {
    Generation known = next;
    return known != null && known.build.equals(build)
        ? known
        : new Generation(backend, build, keysOf(build));
  }

  private List<Key> keysOf(Build build) {
    return IntStream.range(0, build.partitions())
        .mapToObj(index -> backend.key("search", name, Integer.toString(index)).part(build.name()))
        .toList();
  }
}
