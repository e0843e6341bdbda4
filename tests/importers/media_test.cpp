// Forms as such, images, sounds, and `toco asset`.
#include <sndfile.h>
#include <zlib.h>

#include <cmath>
#include <filesystem>

#include "tests/importers/importing.h"
#include "vm/assets/image.h"
#include "vm/assets/model.h"
#include "vm/assets/sound.h"

namespace toco::assets {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

Bytes pixels_of(const std::string& form, std::uint32_t level = 0) {
  const auto pixels = ImageForm(form).level(level).pixels;
  return {pixels.begin(), pixels.end()};
}

TEST(Form, MipsAverageLightAndIgnoreClearPixels) {
  const Bytes black_and_white = {0, 0, 0, 255, 255, 255, 255, 255};
  EXPECT_THAT(pixels_of(write_image(2, 1, black_and_white), 1), ElementsAre(188, 188, 188, 255));
  EXPECT_THAT(pixels_of(write_image(2, 1, black_and_white, Encoding::Linear), 1),
              ElementsAre(128, 128, 128, 255));
  EXPECT_THAT(pixels_of(write_image(1, 2, Bytes{200, 0, 0, 255, 0, 255, 0, 0}), 1),
              ElementsAre(200, 0, 0, 128));
}

TEST(Form, MipsOfAnOddSizeLoseNoPixel) {
  const Bytes last_is_lit = {0, 0, 0, 0, 0, 0, 0, 0, 90, 90, 90, 90};
  EXPECT_THAT(pixels_of(write_image(3, 1, last_is_lit, Encoding::Linear), 1), ElementsAre(30, 30, 30, 30));
  for (const std::uint8_t grey : Bytes{0, 1, 2, 77, 254, 255}) {
    const std::string form = write_image(13, 5, Bytes(260, grey));
    ASSERT_EQ(ImageForm(form).level_count(), 4);
    EXPECT_EQ(pixels_of(form, 3), Bytes(4, grey));
  }
}

TEST(Form, AnyDamageIsFound) {
  const std::string form = write_sound(2, 8000, std::vector<std::int16_t>{1, 2, 3, 4});
  EXPECT_EQ(check_form(form), Kind::Sound);
  for (std::size_t i = 0; i < form.size(); ++i) {
    std::string broken = form;
    broken[i] ^= 4;
    EXPECT_THROW(check_form(broken), Error) << i;
    EXPECT_THROW(check_form(form.substr(0, i)), Error) << i;
  }
  std::string later = form;
  later[16] = 99;
  EXPECT_THAT(error_of([&] { check_form(later); }), HasSubstr("version 99"));
  EXPECT_EQ(error_of([&] { return ImageForm(form); }), "it is a sound, not an image");
}

TEST(Form, AModelWithARightChecksumIsStillChecked) {
  const auto fault = [](void (*change)(ModelData&)) {
    ModelData model{.vertices = std::vector<Vertex>(3),
                    .indices = {0, 1, 2},
                    .parts = {Part{}},
                    .materials = {Material{}}};
    change(model);
    return error_of([&] { check_form(write_model(model)); });
  };
  EXPECT_EQ(fault([](ModelData&) {}), "");
  EXPECT_THAT(fault([](ModelData& m) { m.indices[1] = 3; }), HasSubstr("an index"));
  EXPECT_THAT(fault([](ModelData& m) { m.vertices[0].joints[3] = 1; }), HasSubstr("vertex's joint"));
  EXPECT_THAT(fault([](ModelData& m) { m.vertices[0].uv[0] = NAN; }), HasSubstr("not finite"));
  EXPECT_THAT(fault([](ModelData& m) { m.parts[0].levels[0].index_count = 6; }),
              HasSubstr("level of detail"));
  EXPECT_THAT(fault([](ModelData& m) { m.materials[0].normal_texture = 0; }), HasSubstr("texture"));
  EXPECT_THAT(fault([](ModelData& m) { m.materials[0].name.size = 1; }), HasSubstr("a name"));
  EXPECT_THAT(fault([](ModelData& m) { m.textures = {write_model({})}; }), HasSubstr("not an image"));
  EXPECT_THAT(fault([](ModelData& m) { m.joints = {Joint{.parent = 0}}; }), HasSubstr("parent"));
  EXPECT_THAT(fault([](ModelData& m) { m.joints.resize(1), m.animations.resize(1); }), HasSubstr("frames"));
}

const Bytes two_pixels = {255, 0, 0, 255, 1, 2, 3, 4};

TEST_F(Importing, APngKeepsItsPixelsWhateverItsName) {
  EXPECT_EQ(pixels_of(form_of("a picture.jpg", png_of(2, 1, two_pixels))), two_pixels);
  expect_robust("a.png", png_of(2, 1, two_pixels));
}

TEST_F(Importing, ADamagedPngIsRefused) {
  std::string png = png_of(2, 1, two_pixels);
  EXPECT_THAT(refusal("a.png", png.substr(0, png.size() - 5)), HasSubstr("cut short"));
  png[png.find("IDAT") + 8] ^= 1;
  EXPECT_THAT(refusal("a.png", png), HasSubstr("checksum of its IDAT"));
  png.replace(16, 8, "\0\x10\0\0\0\0\x20\0"s);
  EXPECT_THAT(refusal("a.png", png), HasSubstr("1048576 x 8192 pixels, which is too large"));
}

// 32 x 16 and black, but for a white square at the top left.
std::string jpeg_of(char orientation) {
  Bytes grey(512);
  for (std::size_t i = 0; i < grey.size(); ++i) grey[i] = i % 32 < 8 && i / 32 < 8 ? 255 : 0;
  std::string file;
  stbi_write_jpg_to_func(append_to_string, &file, 32, 16, 1, grey.data(), 95);
  return file.insert(2, "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                            orientation + std::string(6, 0));
}

TEST_F(Importing, AJpegIsTurnedUpright) {
  // For each orientation, the corner that is white: 1 for right and 2 for bottom.
  const std::array<std::size_t, 8> corners = {0, 1, 3, 2, 0, 1, 3, 2};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const ImageLevel image = ImageForm(form_of("photo.jpg", jpeg_of(static_cast<char>(i + 1)))).level(0);
    EXPECT_EQ(image.width, i < 4 ? 32 : 16);
    const std::size_t x = corners[i] % 2 * (image.width - 1);
    const std::size_t y = corners[i] / 2 * (image.height - 1);
    EXPECT_GT(image.pixels[4 * (y * image.width + x)], 240) << i + 1;
  }
}

TEST_F(Importing, ADamagedJpegIsRefused) {
  std::string jpeg = jpeg_of(1);
  expect_robust("a.jpg", jpeg);
  EXPECT_THAT(refusal("a.jpg", jpeg.substr(0, jpeg.size() - 6)), HasSubstr("cut short"));
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xff\xfe\xff\xfe");
  EXPECT_THAT(refusal("a.jpg", jpeg), HasSubstr("65534 x 65534 pixels, which is too large"));
}

// A second of a tone in channel `loud` of the file, with silence in the others.
std::string sound_file(const std::filesystem::path& scratch, int format, int channels, int loud) {
  SF_INFO info{.samplerate = 22050, .channels = channels, .format = format};
  SNDFILE* file = sf_open(scratch.c_str(), SFM_WRITE, &info);
  for (int i = 0; i < info.samplerate; ++i) {
    std::array<float, 8> frame{};
    frame.at(loud) = std::sin(static_cast<float>(i) / 10) / 2;
    sf_writef_float(file, frame.data(), 1);
  }
  sf_close(file);
  return read_file(scratch);
}

TEST_F(Importing, SoundsKeepTheirSamples) {
  for (const auto& [format, margin] : {std::pair{SF_FORMAT_WAV | SF_FORMAT_PCM_16, 2},
                                       {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 1},
                                       {SF_FORMAT_FLAC | SF_FORMAT_PCM_24, 1},
                                       {SF_FORMAT_OGG | SF_FORMAT_VORBIS, 1000}}) {
    const std::string file = sound_file(folder / "scratch", format, 2, 1);
    const SoundForm sound(form_of("tone", file));
    EXPECT_EQ(sound.channels(), 2);
    EXPECT_EQ(sound.rate(), 22050);
    ASSERT_EQ(sound.frames(), 22050);
    EXPECT_NEAR(sound.samples()[20000], 0, margin);
    EXPECT_NEAR(sound.samples()[20001], std::sin(1000.0) * 16384, margin);
    EXPECT_THAT(refusal("tone", file.substr(0, file.size() - 100)), HasSubstr("damaged")) << format;
    expect_robust("tone", file);
  }
}

TEST_F(Importing, TheRightChannelOfASurroundOggComesSecond) {
  const SoundForm sound(
      form_of("a.ogg", sound_file(folder / "scratch", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 3, 2)));
  EXPECT_NEAR(sound.samples()[30001], std::sin(1000.0) * 16384, 1000);
}

TEST_F(Importing, WhatIsNoAssetIsNamedWithItsCause) {
  EXPECT_THAT(refusal("a.png", ""), HasSubstr("it is empty"));
  EXPECT_THAT(refusal("a.PNG", "<html>"), HasSubstr("does not start as a .png file"));
  EXPECT_THAT(refusal("notes.txt", "very good"), HasSubstr("its format is none of"));
  EXPECT_THAT(refusal("a.glb", "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("git lfs pull"));
  EXPECT_THAT(failure(1, "toco asset info gone.png"), HasSubstr("gone.png"));
  EXPECT_THAT(failure(1, "mkfifo pipe; toco asset info pipe"), HasSubstr("not a file"));
}

TEST_F(Importing, ACrashOfTheImporterIsAnError) {
  write("a.png", png_of(2, 1, two_pixels));
  write("toco-import", "#!/bin/sh\nulimit -c 0\nkill -SEGV $$\n");
  EXPECT_EQ(failure(1, R"(chmod +x toco-import; cp "$TEST_BINARY" copy; ./copy asset info a.png)"),
            "error: cannot import 'a.png': it is damaged: its decoder crashed on it\n");
}

TEST_F(Importing, InfoIsTheSameForASourceAndItsForm) {
  write("a.png", png_of(2, 1, two_pixels));
  const std::string info = result("toco asset info a.png");
  EXPECT_THAT(info, testing::StartsWith(R"({"kind":"image","width":2,"height":1,"crc32":")"));
  EXPECT_EQ(std::stoul(info.substr(46, 8), nullptr, 16), crc32_z(0, two_pixels.data(), two_pixels.size()));
  EXPECT_EQ(result("toco asset compile a.png -o a.tocoasset && toco asset info a.tocoasset"), info);
  EXPECT_THAT(failure(1, "toco asset compile a.png -o ./a.png"), HasSubstr("would be lost"));
  EXPECT_THAT(failure(2, "toco asset compile a.png"), HasSubstr("--output"));
}

}  // namespace
}  // namespace toco::assets
