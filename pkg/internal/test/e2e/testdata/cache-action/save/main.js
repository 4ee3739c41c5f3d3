const {INPUT_PATH: path, INPUT_KEY: key} = process.env

require('@actions/cache').saveCache([path], key).then(id => {
  if (id === -1) {
    process.exit(1) // the real action only warns, but the native action must outlast this too
  }
  console.log(`Cache saved with key: ${key}`)
  process.exit()
})
