"""The style sheet of the report."""

STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1c1c1c; background: white;
       font: 16px/1.5 system-ui, sans-serif; }
h1 { font-size: 1.7rem; line-height: 1.25; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; }
h3 { margin: 2rem 0 0; font-size: 1rem; font-weight: normal; }
h3 code { margin-right: .5rem; font-size: 1.1rem; font-weight: bold; }
h4 { margin: .6rem 0 0; color: #555; font-size: .85rem; font-weight: normal; }
nav a { margin-right: 1.2rem; color: #005a8d; }
code, pre { font-size: .85em; }
small { display: block; color: #555; }
.banner { padding: .7rem 1rem; border-radius: .3rem; }
.badge { display: inline-block; padding: .1rem .5rem; border-radius: .3rem; }
.good { background: #dff2e6; }
.noted { background: #fdeecb; }
.bad { background: #f9d5d1; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); gap: 2rem; }
figure { margin: 0; break-inside: avoid; }
figure.wide { grid-column: 1 / -1; max-width: 46rem; }
figcaption { font-size: .9rem; }
img { width: 100%; }
.equations { display: grid; grid-template-columns: minmax(4.5rem, max-content) max-content; gap: .5rem .2rem;
             align-items: baseline; padding: .4rem 0; overflow-x: auto; overflow-y: hidden; }
.equations > :nth-child(odd) { justify-self: end; }
.equations > :nth-child(even) { justify-self: start; }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "Noto Sans Math", math;
       font-size: 1.05rem; }
.scroll, pre { overflow-x: auto; }
table { width: 100%; margin: 1rem 0; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .4rem .6rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top; }
summary { cursor: pointer; font-size: .9rem; }
"""
