# For .github/workflows. The runner is one machine of your own, with commtest and MPI on its PATH.
name: nightly
on:
  schedule:
    - cron: "15 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Expect from now on what this run shows
        type: boolean
permissions: {}
concurrency: nightly
jobs:
  track:
    runs-on: self-hosted
    steps:
      - uses: actions/cache/restore@v4
        with:
          path: nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - name: Track
        env:
          ACCEPT: ${{ inputs.accept && 'yes' || '' }}
        run: commtest track nightly ${ACCEPT:+--accept} --junit nightly.xml --summary "$GITHUB_STEP_SUMMARY"
      # A red night must be kept too, and a cache cannot be changed: each run saves its own.
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: nightly
          retention-days: 7
          path: |
            nightly
            nightly.xml
