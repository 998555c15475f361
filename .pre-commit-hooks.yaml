# docs/pre-commit.md also shows a set-up that installs a ready-made wheel.
- &check
  id: cujit-tidy
  name: cujit-tidy
  description: Check calls of CUDA's JIT libraries. Builds the tool, which needs LLVM.
  entry: cujit-tidy
  language: python
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|cu|hip|h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tcc|tpp|pyw?|(pyx|pxd|pxi)(\.in)?|ipynb)$
  # The tool runs in parallel itself, and files may share a header.
  require_serial: true

- <<: *check
  id: cujit-tidy-fix
  name: cujit-tidy --fix
  description: Fix calls of CUDA's JIT libraries. Builds the tool, which needs LLVM.
  entry: cujit-tidy --fix

- <<: *check
  id: cujit-tidy-installed
  description: Check calls of CUDA's JIT libraries with the cujit-tidy on the PATH.
  language: system

- <<: *check
  id: cujit-tidy-installed-fix
  name: cujit-tidy --fix
  description: Fix calls of CUDA's JIT libraries with the cujit-tidy on the PATH.
  entry: cujit-tidy --fix
  language: system
