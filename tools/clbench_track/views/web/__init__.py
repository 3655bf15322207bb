"""The parts that every self-contained page shares: layout, theme, tables and charts."""
