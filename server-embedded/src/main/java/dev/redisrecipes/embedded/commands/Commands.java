package dev.redisrecipes.embedded.commands;

import dev.redisrecipes.embedded.engine.CommandTable;

/** The families of commands, with those that a client sends first at the top. */
public final class Commands implements CommandTable.Source {
  public static final CommandTable TABLE = new CommandTable(new Commands());

  private int added;

  private Commands() {}

  @Override
  public boolean addNextFamily(CommandTable table) {
    switch (added++) {
      case 0 -> new ConnectionCommands().addTo(table);
      case 1 -> StringCommands.addTo(table);
      case 2 -> ServerCommands.addTo(table);
      case 3 -> ScriptCommands.addTo(table);
      case 4 -> KeyCommands.addTo(table);
      case 5 -> HashCommands.addTo(table);
      case 6 -> PubSubCommands.addTo(table);
      case 7 -> ClusterCommands.addTo(table);
      case 8 -> addTheRest(table);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static void addTheRest(CommandTable table) {
    ClientCommands.addTo(table);
    TableCommands.addTo(table);
    ScanCommands.addTo(table);
    SortCommand.addTo(table);
    CommonSubsequenceCommand.addTo(table);
    BitmapCommands.addTo(table);
    BitfieldCommands.addTo(table);
    HyperLogLogCommands.addTo(table);
    ListCommands.addTo(table);
    SetCommands.addTo(table);
    SortedSetCommands.addTo(table);
    SortedSetRangeCommands.addTo(table);
    SortedSetAlgebraCommands.addTo(table);
    GeoCommands.addTo(table);
    StreamCommands.addTo(table);
    StreamReadCommands.addTo(table);
    StreamGroupCommands.addTo(table);
    StreamClaimCommands.addTo(table);
    StreamInfoCommands.addTo(table);
    TransactionCommands.addTo(table);
    FunctionCommands.addTo(table);
    MissingFeatures.addTo(table);
  }
}
