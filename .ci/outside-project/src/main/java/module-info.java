module example {
  requires transitive org.condorcod;

  exports example;
}
