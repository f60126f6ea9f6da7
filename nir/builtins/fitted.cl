/* SPDX-License-Identifier: MIT */

/* Written by fit.py. */

#if REAL_BITS == 32

static constant real F(LN2_HI) = 0x1.62e4p-1f;
static constant real F(LN2_LO) = 0x1.7f7d1cp-20f;
static constant real F(LOG10_2_HI) = 0x1.344p-2f;
static constant real F(LOG10_2_LO) = 0x1.3509f8p-18f;
static constant real F(PI_HI) = 0x1.921fb6p+1f;
static constant real F(PI_LO) = -0x1.777a5cp-24f;
static constant real F(PI_LOWEST) = -0x1.ee59dap-49f;

/* A word of zeros, then the bits of 1 / pi. */
static constant ureal F(inverse_pi)[] = {
   0x00000000,
   0x517cc1b7,
   0x27220a94,
   0xfe13abe8,
   0xfa9a6ee0,
   0x6db14acc,
   0x9e21c820,
   0xff28b1d5,
};

/* (base^x - 1) / x; error 2^-23.3 */
static real
F(exp_polynomial)(real x)
{
   real p = 0x1.0fa6dp-7f;
   p = mad(p, x, 0x1.573c4p-5f);
   p = mad(p, x, 0x1.555a74p-3f);
   p = mad(p, x, 0x1.fffdcp-2f);
   p = mad(p, x, 0x1.fffff6p-1f);
   return p;
}

/* (base^x - 1) / x; error 2^-23.1 */
static real
F(exp2_polynomial)(real x)
{
   real p = 0x1.5bb84cp-10f;
   p = mad(p, x, 0x1.3cec4ep-7f);
   p = mad(p, x, 0x1.c6b76p-5f);
   p = mad(p, x, 0x1.ebf9b8p-3f);
   p = mad(p, x, 0x1.62e42ap-1f);
   return p;
}

/* (base^x - 1) / x; error 2^-26.3 */
static real
F(exp10_polynomial)(real x)
{
   real p = 0x1.a68a6ep-3f;
   p = mad(p, x, 0x1.1585aep-1f);
   p = mad(p, x, 0x1.2bd9dcp+0f);
   p = mad(p, x, 0x1.046f66p+1f);
   p = mad(p, x, 0x1.53524ap+1f);
   p = mad(p, x, 0x1.26bb1cp+1f);
   return p;
}

/* (e^x - 1 - x) / x^2; error 2^-25.8 */
static real
F(expm1_polynomial)(real x)
{
   real p = 0x1.6bebc2p-10f;
   p = mad(p, x, 0x1.122884p-7f);
   p = mad(p, x, 0x1.555676p-5f);
   p = mad(p, x, 0x1.5554aep-3f);
   p = mad(p, x, 0x1.fffffep-2f);
   return p;
}

/* (log(1 + x) - x) / x^2; error 2^-24.8 */
static real
F(log1p_polynomial)(real x)
{
   real p = 0x1.65c7b6p-4f;
   p = mad(p, x, -0x1.250492p-3f);
   p = mad(p, x, 0x1.31851p-3f);
   p = mad(p, x, -0x1.535d2ep-3f);
   p = mad(p, x, 0x1.98d2c2p-3f);
   p = mad(p, x, -0x1.00049ap-2f);
   p = mad(p, x, 0x1.5556f4p-2f);
   p = mad(p, x, -0x1.fffffap-2f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-30.2 */
static real
F(atanh_tail_polynomial)(real x)
{
   real p = 0x1.31e0d8p-3f;
   p = mad(p, x, 0x1.995edp-3f);
   p = mad(p, x, 0x1.55557ap-2f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-25.6 */
static real
F(sin_wide_polynomial)(real x)
{
   real p = 0x1.5d22cp-19f;
   p = mad(p, x, -0x1.9f6578p-13f);
   p = mad(p, x, 0x1.110e9cp-7f);
   p = mad(p, x, -0x1.55554ap-3f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-27.6 */
static real
F(sin_polynomial)(real x)
{
   real p = -0x1.98d97ap-13f;
   p = mad(p, x, 0x1.1105fep-7f);
   p = mad(p, x, -0x1.555542p-3f);
   return p;
}

/* (cos(x) - 1) / x^2, in x^2; error 2^-28.3 */
static real
F(cos_polynomial)(real x)
{
   real p = 0x1.98a8p-16f;
   p = mad(p, x, -0x1.6c060ep-10f);
   p = mad(p, x, 0x1.555538p-5f);
   p = mad(p, x, -0x1.p-1f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-27.4 */
static real
F(asin_polynomial)(real x)
{
   real p = 0x1.596d44p-5f;
   p = mad(p, x, 0x1.8c2808p-6f);
   p = mad(p, x, 0x1.747e52p-5f);
   p = mad(p, x, 0x1.3301e4p-4f);
   p = mad(p, x, 0x1.5555c8p-3f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-25.4 */
static real
F(atan_polynomial)(real x)
{
   real p = 0x1.7ed63ap-9f;
   p = mad(p, x, -0x1.0c2e0ap-6f);
   p = mad(p, x, 0x1.61ff62p-5f);
   p = mad(p, x, -0x1.355754p-4f);
   p = mad(p, x, 0x1.b4e17p-4f);
   p = mad(p, x, -0x1.230ae4p-3f);
   p = mad(p, x, 0x1.9978f4p-3f);
   p = mad(p, x, -0x1.5554dcp-2f);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-24.3 */
static real
F(sinh_polynomial)(real x)
{
   real p = 0x1.930c62p-19f;
   p = mad(p, x, 0x1.9e667cp-13f);
   p = mad(p, x, 0x1.1119b2p-7f);
   p = mad(p, x, 0x1.55552p-3f);
   return p;
}

/* erf(x) / x, in x^2; error 2^-24.2 */
static real
F(erf_polynomial)(real x)
{
   real p = -0x1.273fbp-11f;
   p = mad(p, x, 0x1.4246d2p-8f);
   p = mad(p, x, -0x1.b5a35cp-6f);
   p = mad(p, x, 0x1.ce0942p-4f);
   p = mad(p, x, -0x1.812674p-2f);
   p = mad(p, x, 0x1.20dd74p+0f);
   return p;
}

/* log2(erfc(x + 1)); error 2^-24.7 */
static real
F(erf_tail_polynomial)(real x)
{
   real p = -0x1.b3127ap-10f;
   p = mad(p, x, 0x1.aab1bap-7f);
   p = mad(p, x, -0x1.e4ddc6p-5f);
   p = mad(p, x, -0x1.376ddp+0f);
   p = mad(p, x, -0x1.e752bcp+1f);
   p = mad(p, x, -0x1.558eaep+1f);
   return p;
}

/* erfc(x) * e^(x^2) * (x + 3), in (x - 3) / (x + 3); error 2^-25.6 */
static real
F(erfc_polynomial)(real x)
{
   real p = -0x1.55c9b4p-12f;
   p = mad(p, x, -0x1.fbe784p-12f);
   p = mad(p, x, 0x1.93b5dep-9f);
   p = mad(p, x, -0x1.415732p-10f);
   p = mad(p, x, -0x1.b7bd64p-6f);
   p = mad(p, x, 0x1.e99734p-4f);
   p = mad(p, x, -0x1.3deadp-2f);
   p = mad(p, x, 0x1.2e3268p-1f);
   p = mad(p, x, -0x1.c44c48p-1f);
   p = mad(p, x, 0x1.12f21ep+0f);
   return p;
}

/* (1 / gamma(1 + x) - 1) / x; error 2^-25.7 */
static real
F(rgamma_polynomial)(real x)
{
   real p = -0x1.15cc5p-10f;
   p = mad(p, x, 0x1.d10764p-8f);
   p = mad(p, x, -0x1.3c44eap-7f);
   p = mad(p, x, -0x1.597f68p-5f);
   p = mad(p, x, 0x1.5513f2p-3f);
   p = mad(p, x, -0x1.581912p-5f);
   p = mad(p, x, -0x1.4fcf44p-1f);
   p = mad(p, x, 0x1.2788dp-1f);
   return p;
}

#else

static constant real F(LN2_HI) = 0x1.62e42fefa4p-1;
static constant real F(LN2_LO) = -0x1.8432a1b0e2634p-43;
static constant real F(LOG10_2_HI) = 0x1.34413509f8p-2;
static constant real F(LOG10_2_LO) = -0x1.80433b83b532ap-44;
static constant real F(PI_HI) = 0x1.921fb54442d18p+1;
static constant real F(PI_LO) = 0x1.1a62633145c07p-53;
static constant real F(PI_LOWEST) = -0x1.f1976b7ed8fbcp-109;

/* A word of zeros, then the bits of 1 / pi. */
static constant ureal F(inverse_pi)[] = {
   0x0000000000000000,
   0x517cc1b727220a94,
   0xfe13abe8fa9a6ee0,
   0x6db14acc9e21c820,
   0xff28b1d5ef5de2b0,
   0xdb92371d2126e970,
   0x0324977504e8c90e,
   0x7f0ef58e5894d39f,
   0x74411afa975da242,
   0x74ce38135a2fbf20,
   0x9cc8eb1cc1a99cfa,
   0x4e422fc5defc941d,
   0x8ffc4bffef02cc07,
   0xf79788c5ad05368f,
   0xb69b3f6793e584db,
   0xa7a31fb34f2ff516,
   0xba93dd63f5f2f8bd,
   0x9e839cfbc5294975,
   0x35fdafd88fc6ae84,
   0x2b0198237e3db5d5,
};

/* (base^x - 1) / x; error 2^-56.0 */
static real
F(exp_polynomial)(real x)
{
   real p = 0x1.ad58950400373p-26;
   p = mad(p, x, 0x1.28b068c7231fp-22);
   p = mad(p, x, 0x1.71df4acad7d9bp-19);
   p = mad(p, x, 0x1.a01996800fb9ep-16);
   p = mad(p, x, 0x1.a01a01102f83p-13);
   p = mad(p, x, 0x1.6c16c185a95f4p-10);
   p = mad(p, x, 0x1.111111112ffa1p-7);
   p = mad(p, x, 0x1.5555555550038p-5);
   p = mad(p, x, 0x1.55555555554bp-3);
   p = mad(p, x, 0x1.000000000000bp-1);
   p = mad(p, x, 0x1.p+0);
   return p;
}

/* (base^x - 1) / x; error 2^-54.7 */
static real
F(exp2_polynomial)(real x)
{
   real p = 0x1.e79ab0bedf389p-32;
   p = mad(p, x, 0x1.e61c9fb0aa62dp-28);
   p = mad(p, x, 0x1.b5267f3de7445p-24);
   p = mad(p, x, 0x1.62bfc6e5ca6aap-20);
   p = mad(p, x, 0x1.ffcbfba787801p-17);
   p = mad(p, x, 0x1.4309130f1ce9ap-13);
   p = mad(p, x, 0x1.5d87fe78ce03ep-10);
   p = mad(p, x, 0x1.3b2ab6fb9ffe1p-7);
   p = mad(p, x, 0x1.c6b08d7049fe4p-5);
   p = mad(p, x, 0x1.ebfbdff82c5a5p-3);
   p = mad(p, x, 0x1.62e42fefa39efp-1);
   return p;
}

/* (base^x - 1) / x; error 2^-54.7 */
static real
F(exp10_polynomial)(real x)
{
   real p = 0x1.f9948981cd7bep-13;
   p = mad(p, x, 0x1.2f753c9cd31b4p-10);
   p = mad(p, x, 0x1.4898b66b58b11p-8);
   p = mad(p, x, 0x1.41165db5d72a9p-6);
   p = mad(p, x, 0x1.16e4df62bdcdap-4);
   p = mad(p, x, 0x1.a7ed70a2431bbp-3);
   p = mad(p, x, 0x1.1429ffd1f41a3p-1);
   p = mad(p, x, 0x1.2bd7609fd4ep+0);
   p = mad(p, x, 0x1.0470591de2c26p+1);
   p = mad(p, x, 0x1.53524c73cea78p+1);
   p = mad(p, x, 0x1.26bb1bbb55516p+1);
   return p;
}

/* (e^x - 1 - x) / x^2; error 2^-60.0 */
static real
F(expm1_polynomial)(real x)
{
   real p = 0x1.1ee8fab66f8a5p-29;
   p = mad(p, x, 0x1.af5f65fbef6cep-26);
   p = mad(p, x, 0x1.27e5364d17ca9p-22);
   p = mad(p, x, 0x1.71ddf7ffd7cd9p-19);
   p = mad(p, x, 0x1.a01a017b848c9p-16);
   p = mad(p, x, 0x1.a01a01b001594p-13);
   p = mad(p, x, 0x1.6c16c16c1f1f1p-10);
   p = mad(p, x, 0x1.111111110f675p-7);
   p = mad(p, x, 0x1.555555555553ep-5);
   p = mad(p, x, 0x1.5555555555559p-3);
   p = mad(p, x, 0x1.p-1);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-59.3 */
static real
F(atanh_polynomial)(real x)
{
   real p = 0x1.2f02d5662532bp-4;
   p = mad(p, x, 0x1.39a1fd6acccebp-4);
   p = mad(p, x, 0x1.74663c3f3edb6p-4);
   p = mad(p, x, 0x1.c71c5216bd6ep-4);
   p = mad(p, x, 0x1.24924941e0215p-3);
   p = mad(p, x, 0x1.999999997fef6p-3);
   p = mad(p, x, 0x1.5555555555592p-2);
   return p;
}

/* the odd series from x^5 on, in x^2; error 2^-65.4 */
static real
F(atanh_tail_polynomial)(real x)
{
   real p = 0x1.0e3fe1871bc43p-4;
   p = mad(p, x, 0x1.0f80385d5fb19p-4);
   p = mad(p, x, 0x1.3b1ee8950891dp-4);
   p = mad(p, x, 0x1.745ce9f70a605p-4);
   p = mad(p, x, 0x1.c71c722d2b769p-4);
   p = mad(p, x, 0x1.249249245800fp-3);
   p = mad(p, x, 0x1.9999999999b2fp-3);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-57.8 */
static real
F(sin_wide_polynomial)(real x)
{
   real p = 0x1.8822fc2223ef6p-49;
   p = mad(p, x, -0x1.ae42dfac1231bp-41);
   p = mad(p, x, 0x1.6123ca40198b1p-33);
   p = mad(p, x, -0x1.ae6454c7cdb57p-26);
   p = mad(p, x, 0x1.71de3a52803e3p-19);
   p = mad(p, x, -0x1.a01a01a0147abp-13);
   p = mad(p, x, 0x1.11111111110cp-7);
   p = mad(p, x, -0x1.5555555555555p-3);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-56.7 */
static real
F(sin_polynomial)(real x)
{
   real p = 0x1.5d8e002129ed4p-33;
   p = mad(p, x, -0x1.ae5e54799c20bp-26);
   p = mad(p, x, 0x1.71de356049704p-19);
   p = mad(p, x, -0x1.a01a019bf58adp-13);
   p = mad(p, x, 0x1.111111110f79p-7);
   p = mad(p, x, -0x1.5555555555548p-3);
   return p;
}

/* (cos(x) - 1) / x^2, in x^2; error 2^-58.2 */
static real
F(cos_polynomial)(real x)
{
   real p = -0x1.8f7323f84c87fp-37;
   p = mad(p, x, 0x1.1ee96882f950dp-29);
   p = mad(p, x, -0x1.27e4f724c96c4p-22);
   p = mad(p, x, 0x1.a01a019b2351ep-16);
   p = mad(p, x, -0x1.6c16c16c13b29p-10);
   p = mad(p, x, 0x1.5555555555539p-5);
   p = mad(p, x, -0x1.p-1);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-55.7 */
static real
F(asin_polynomial)(real x)
{
   real p = 0x1.056b536f1f0a5p-5;
   p = mad(p, x, -0x1.09cce4b5867e3p-6);
   p = mad(p, x, 0x1.3ff09365fa6b3p-6);
   p = mad(p, x, 0x1.abd57a77834dap-8);
   p = mad(p, x, 0x1.8ec2436cc4cbdp-7);
   p = mad(p, x, 0x1.c6fdde804472fp-7);
   p = mad(p, x, 0x1.1c6be0292d3c2p-6);
   p = mad(p, x, 0x1.6e89f459e6115p-6);
   p = mad(p, x, 0x1.f1c72c37e0b2cp-6);
   p = mad(p, x, 0x1.6db6db427de83p-5);
   p = mad(p, x, 0x1.333333336e7aap-4);
   p = mad(p, x, 0x1.555555555539p-3);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-53.9 */
static real
F(atan_polynomial)(real x)
{
   real p = -0x1.53dffa3b5d657p-16;
   p = mad(p, x, 0x1.d3b463e43f59fp-13);
   p = mad(p, x, -0x1.3126b7e1548cbp-10);
   p = mad(p, x, 0x1.f9683bbdb0535p-9);
   p = mad(p, x, -0x1.2cf56d3e99352p-7);
   p = mad(p, x, 0x1.162af9f07c306p-6);
   p = mad(p, x, -0x1.a7257711dc20bp-6);
   p = mad(p, x, 0x1.17156cfec99a9p-5);
   p = mad(p, x, -0x1.4f44e50ec7fb8p-5);
   p = mad(p, x, 0x1.7ee3dc5ac6244p-5);
   p = mad(p, x, -0x1.ad32b1df91a1ap-5);
   p = mad(p, x, 0x1.e178151d42c22p-5);
   p = mad(p, x, -0x1.11089cd0e2d5dp-4);
   p = mad(p, x, 0x1.3b12b2e20eca6p-4);
   p = mad(p, x, -0x1.745d02305b603p-4);
   p = mad(p, x, 0x1.c71c709e0eab6p-4);
   p = mad(p, x, -0x1.2492491fa1d47p-3);
   p = mad(p, x, 0x1.99999999840f5p-3);
   p = mad(p, x, -0x1.555555555544cp-2);
   return p;
}

/* the odd series from x^3 on, in x^2; error 2^-55.9 */
static real
F(sinh_polynomial)(real x)
{
   real p = 0x1.3dc062aa90882p-57;
   p = mad(p, x, 0x1.94b393b4510fdp-49);
   p = mad(p, x, 0x1.ae81696a91668p-41);
   p = mad(p, x, 0x1.61245b41dbfa7p-33);
   p = mad(p, x, 0x1.ae645693838fcp-26);
   p = mad(p, x, 0x1.71de3a55436c9p-19);
   p = mad(p, x, 0x1.a01a01a01a5f8p-13);
   p = mad(p, x, 0x1.111111111110bp-7);
   p = mad(p, x, 0x1.5555555555555p-3);
   return p;
}

/* erf(x) / x, in x^2; error 2^-54.8 */
static real
F(erf_polynomial)(real x)
{
   real p = -0x1.abae4db86fac8p-31;
   p = mad(p, x, 0x1.d71b1121368aap-27);
   p = mad(p, x, -0x1.5c07275310e72p-23);
   p = mad(p, x, 0x1.b97fd3ee44b31p-20);
   p = mad(p, x, -0x1.f4ca4d71c920ap-17);
   p = mad(p, x, 0x1.f9a2baa92d20cp-14);
   p = mad(p, x, -0x1.c02db03dd8c63p-11);
   p = mad(p, x, 0x1.565bccf92b31cp-8);
   p = mad(p, x, -0x1.b82ce311fa932p-6);
   p = mad(p, x, 0x1.ce2f21a040d15p-4);
   p = mad(p, x, -0x1.812746b0379bdp-2);
   p = mad(p, x, 0x1.20dd750429b6dp+0);
   return p;
}

/* log2(erfc(x + 1)); error 2^-52.5 */
static real
F(erf_tail_polynomial)(real x)
{
   real p = -0x1.aa206fb0d391bp-35;
   p = mad(p, x, 0x1.574b3e9fb98efp-31);
   p = mad(p, x, -0x1.0e9c54ff0c66fp-32);
   p = mad(p, x, -0x1.c24f378a478c4p-25);
   p = mad(p, x, 0x1.3292fee76031dp-21);
   p = mad(p, x, -0x1.d305ab7dbfc46p-19);
   p = mad(p, x, 0x1.e2a076b622519p-17);
   p = mad(p, x, -0x1.4bf520bcf2ebep-15);
   p = mad(p, x, 0x1.3fc923acf7e88p-15);
   p = mad(p, x, 0x1.66ee90bcd152cp-12);
   p = mad(p, x, -0x1.760339c584e42p-9);
   p = mad(p, x, 0x1.da575d5caf05cp-7);
   p = mad(p, x, -0x1.eb31365b9fad8p-5);
   p = mad(p, x, -0x1.37627e9b6e90dp+0);
   p = mad(p, x, -0x1.e75328fe7898bp+1);
   p = mad(p, x, -0x1.558eada6637f5p+1);
   return p;
}

/* erfc(x) * e^(x^2) * (x + 3), in (x - 3) / (x + 3); error 2^-52.0 */
static real
F(erfc_polynomial)(real x)
{
   real p = -0x1.ce365b93cc505p-29;
   p = mad(p, x, -0x1.101b976c9e3a3p-29);
   p = mad(p, x, 0x1.4884f13f73dp-25);
   p = mad(p, x, 0x1.8035c773dc974p-25);
   p = mad(p, x, -0x1.d2808680a42b4p-23);
   p = mad(p, x, -0x1.b2244d65cf6dfp-22);
   p = mad(p, x, 0x1.08a7228a13ed7p-20);
   p = mad(p, x, 0x1.72b615db597e7p-19);
   p = mad(p, x, -0x1.3e458bc4774f6p-18);
   p = mad(p, x, -0x1.2514416355677p-16);
   p = mad(p, x, 0x1.fdf5beb6b5809p-16);
   p = mad(p, x, 0x1.c324bbd817f73p-14);
   p = mad(p, x, -0x1.2238dd111c585p-12);
   p = mad(p, x, -0x1.1f78de9b53b2ap-11);
   p = mad(p, x, 0x1.8dae39a03c024p-9);
   p = mad(p, x, -0x1.3dd3e73186c72p-10);
   p = mad(p, x, -0x1.b78993d57daf7p-6);
   p = mad(p, x, 0x1.e995f11b1d5c8p-4);
   p = mad(p, x, -0x1.3deb21415e6edp-2);
   p = mad(p, x, 0x1.2e326945de27ep-1);
   p = mad(p, x, -0x1.c44c471baa369p-1);
   p = mad(p, x, 0x1.12f21ddd9f5e2p+0);
   return p;
}

/* (1 / gamma(1 + x) - 1) / x; error 2^-55.5 */
static real
F(rgamma_polynomial)(real x)
{
   real p = 0x1.2bd1fe73290edp-28;
   p = mad(p, x, -0x1.aecc46a7b95b1p-23);
   p = mad(p, x, 0x1.306acc879c6a9p-20);
   p = mad(p, x, -0x1.5038d9884a69p-20);
   p = mad(p, x, -0x1.51cfd616366f8p-16);
   p = mad(p, x, 0x1.0c8ab32dd134p-13);
   p = mad(p, x, -0x1.c364f79b81815p-13);
   p = mad(p, x, -0x1.317113a4e6212p-10);
   p = mad(p, x, 0x1.d919c522f240dp-8);
   p = mad(p, x, -0x1.3b4af282dd4fep-7);
   p = mad(p, x, -0x1.59af103c2c5d5p-5);
   p = mad(p, x, 0x1.5512320b43366p-3);
   p = mad(p, x, -0x1.5815e8fa272d7p-5);
   p = mad(p, x, -0x1.4fcf4026afa26p-1);
   p = mad(p, x, 0x1.2788cfc6fb619p-1);
   return p;
}

#endif
