# Checks a bump of the MCP SQLite server. It has no file tools, so toolcheck stands alone.
version: 1
build: python3 -m venv .venv && .venv/bin/pip install --quiet -r requirements.txt

toolcheck:
  mcp: '"$REV/.venv/bin/mcp-server-sqlite" --db-path "$WORKSPACE/shop.db"'
  # The interface is checked and each tool is called without any script. These say what the results must be.
  scripts:
    - id: insert-then-select
      calls:
        - tool: create_table
          arguments: {query: "CREATE TABLE items (name TEXT, price REAL)"}
          expect: {files: {shop.db: {contains: CREATE TABLE items}}}
        - tool: write_query
          arguments: {query: "INSERT INTO items VALUES ('crème brûlée', 4.5)"}
        - tool: read_query
          arguments: {query: SELECT name FROM items WHERE price < 5}
          expect: {contains: [crème brûlée]}
        - tool: describe_table
          arguments: {table_name: items}
          expect: {same: true}
    - id: reading-changes-nothing
      calls:
        - tool: read_query
          arguments: {query: CREATE TABLE sneaked (x)}
          # This server reports a refusal as ordinary text. One that marks it would need `error: true`.
          expect: {matches: ['(?i)error']}
        - tool: list_tables
          expect: {not_matches: [sneaked]}
