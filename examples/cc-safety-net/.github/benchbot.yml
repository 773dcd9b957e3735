# Measures a bump of the cc-safety-net guard. It keeps no store, so its hooks file is all that the suite needs.
version: 1
paths: [package.json, "hooks/**"]
build: npm install --ignore-scripts --no-package-lock --no-audit --no-fund

hook: {hooks_json: hooks/hooks.json}
