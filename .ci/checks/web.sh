# shellcheck shell=bash
# The engine as WebAssembly: the npm package outside the repository, and the static site in both browsers.
apt_install chromium firefox-esr fonts-dejavu-core
npm_install playwright-core@1.64.1 puppeteer-core@24.43.1 typescript@7.1.2 @types/node@20
tsc=$NODE_PATH/.bin/tsc
"$tsc" --project src/api/wasm/package --typeRoots "$NODE_PATH/@types"
"$tsc" --project src/gui/site
"$tsc" --allowJs --checkJs --noEmit --strict --lib es2023,webworker src/gui/site/service-worker.js

export SITE=$SCRATCH/site
scripts/build-web "$SITE"
user=$SCRATCH/npm-user
mkdir -p "$user"
npm pack --silent ./src/api/wasm/package --pack-destination "$user"
cp tests/npm/package.mjs "$user"
(cd "$user" && npm install --silent --no-audit --no-fund --prefix . ./anyply-*.tgz && node --test-reporter=spec package.mjs)

# To save time, only these tests run against the site. tests/browser/main.cjs would run them all.
node --test-reporter=spec --require=./tests/browser/{study,firefox}.cjs tests/browser/site.cjs
