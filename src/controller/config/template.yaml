# Every key is optional, and each line shows its default or an example.

quality:
  # max_lint_errors: 0

language:
  # language: auto
  # test_framework: auto
  # conversation_language: en
  # code_comments: en

git_strategy:
  # auto_branch: true
  # branch_prefix: trust/

pipeline:
  # max_repairs: 5
  # max_rewrites: 3
  # max_time: 2h
  # max_tokens: 2000000

models:
  # provider: claude

sandbox:
  # packages: [imagemagick]
  # setup: [npm run build]
  # env:
  #   TZ: UTC
