// ESLint's recommended rules, for the scripts of the pages.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");

const { builtinRules } = createRequire(realpathSync(process.argv[1]))("eslint/use-at-your-own-risk");
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended);

module.exports = [
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      ...Object.fromEntries(recommended.map(([name]) => [name, "error"])),
      // A page joins its scripts into one scope, so a name may be declared in one file and used in another.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
