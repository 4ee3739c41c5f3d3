const {INPUT_PATH: path, INPUT_KEY: key, 'INPUT_RESTORE-KEYS': more, GITHUB_OUTPUT: outputs} = process.env

require('@actions/cache').restoreCache([path], key, more.trim().split('\n')).then(found => {
  if (found) {
    require('node:fs').appendFileSync(outputs, `cache-matched-key=${found}\n`)
    console.log(`Cache restored from key: ${found}`)
  }
  process.exit()
})
