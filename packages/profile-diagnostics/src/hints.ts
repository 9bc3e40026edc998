/**
 * Remedies that the library words by its own methods and options. A host may not have our command, so the
 * command and the Pi extension put their own words in place of these.
 */
export const HINTS = {
  approve: "show the user what pendingGrants() gives, and pass it to approve()",
  revoke: "revoke() starts afresh",
  listPersonas: "listNames() gives the names",
  chooseAgain: "usePersona() of po-profiles/authoring makes another choice, or forgets it",
  noPersonas: "nothing declares any: give the option personas, or write a .po/profiles.yaml",
  singleFiles: "put each in a folder of its own as profile.md, or declare the folder in collections.yaml",
  listModels: "listModels() gives the model profiles",
  nameModel:
    "name one with the request's modelProfile, the prompt's default_profile or the persona's modelProfile",
  defaultModel: "setDefaultModel() of po-profiles/authoring chooses another",
  listExamples: "listExamples() gives the examples; only its own personas can name a repository's",
  check: "check() says what is wrong with it",
  extendElsewhere: "give the option personal to extend one of your own, or from to make a copy",
  personal: "give the option personal, or a cwd in a project",
  acceptUrl: "give installCollections() a confirm function that accepts it",
  update: "updateCollections() of po-profiles/authoring pins a commit that it has",
  nameCollection: "give the option as with another name",
  importPath: "correct the path; createPersona() with the option from copies a persona by its name",
  install: "installCollections() of po-profiles/authoring fetches it",
} as const;
