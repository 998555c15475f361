# Sourced after setup.sh. The tools that build and lint the VS Code extension.
# shellcheck shell=bash disable=SC2154
extension=$root/tools/vscode

install_extension_tools() {
  local recent='const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major * 100 + minor >= 2019 ? 0 : 1)'
  # Debian 12's Node is too old for ESLint and vsce.
  if ! have npm || ! node -e "$recent" 2>/dev/null; then
    conda_environment "$deps/node" nodejs=22
    PATH=$deps/node/bin:$PATH
  fi
  cmp -s "$extension/package-lock.json" "$extension/node_modules/.installed" && return
  say "installing the extension's packages in $extension/node_modules"
  (cd "$extension" && npm ci --loglevel=error >&2) || die "npm could not install them"
  cp "$extension/package-lock.json" "$extension/node_modules/.installed"
}
